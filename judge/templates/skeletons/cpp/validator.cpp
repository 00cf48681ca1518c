// Accepts only an input that keeps the statement's format and bounds.

#include <cstdlib>
#include <iostream>
#include <string>
using namespace std;

void require(bool holds, const string& why) {
    if (!holds) cerr << why << '\n', exit(1);
}

// Reads an integer, and the space or newline that must follow it.
long long integer(const string& name, long long low, long long high, char after) {
    string token;
    require(getline(cin, token, after) && !cin.eof(), name + " or what follows it is missing");
    long long value = atoll(token.c_str());
    require(to_string(value) == token, name + " is not a plain integer");
    require(low <= value && value <= high, name + " is out of bounds: " + token);
    return value;
}

int main() {
    integer("number", 1, 100, '\n');
    require(cin.peek() < 0, "the input goes on");
}
