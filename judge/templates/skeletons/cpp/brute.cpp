// The simplest solution that is surely right, however slow. It gives the answers.

#include <bits/stdc++.h>
using namespace std;

int main() {
    return cerr << "this brute force is still the skeleton\n", 1; // Delete when written.
    long long number;
    cin >> number;
    cout << number << '\n';
}
