// Sorts its input, as a contestant would write it.
#include <bits/stdc++.h>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    vector<long long> numbers;
    for (long long number; cin >> number;) numbers.push_back(number);
    sort(numbers.begin(), numbers.end());
    for (long long number : numbers) cout << number << ' ';
    cout << '\n';
}
