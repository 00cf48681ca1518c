// Talks to the solution on stdin and stdout. Its first argument is the input file.

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string>
using namespace std;

enum Status { WRONG = 1, JURY_ERROR = 3 };

void require(bool holds, Status otherwise, const string& why) {
    if (!holds) cerr << why << '\n', exit(otherwise);
}

int main(int, char** argv) {
    require(false, JURY_ERROR, "this interactor is still the skeleton"); // Delete when written.
    ifstream input(argv[1]);
    long long number, reply;
    require(bool(input >> number), JURY_ERROR, "the input is no number");
    cout << number << endl;
    require(cin >> reply && reply == number, WRONG, "expected " + to_string(number));
}
