// Prints one random input for the seed in its argument. Small ones find bugs soonest.

#include <iostream>
#include <random>
#include <string>
using namespace std;

int main(int, char** argv) {
    mt19937_64 rng(stoull(argv[1]));
    auto between = [&](long long low, long long high) -> long long {
        return low + rng() % (high - low + 1);
    };
    cout << between(1, 100) << '\n';
}
