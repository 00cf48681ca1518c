// Decides whether an output is right. Called as `checker input output answer`.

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
    require(false, JURY_ERROR, "this checker is still the skeleton"); // Delete when written.
    ifstream input(argv[1]), output(argv[2]), answer(argv[3]);
    long long best, found;
    require(bool(answer >> best), JURY_ERROR, "the answer is no number");
    require(bool(output >> found), WRONG, "the output is no number");
    require(found == best, WRONG, "expected " + to_string(best) + ", found " + to_string(found));
    string rest;
    require(!(output >> rest), WRONG, "the output goes on");
}
