//! Tests of the solutions and their tools, as real processes. One module a problem, and one for
//! each part of the library that needs a process of its own.

mod program;
mod replay;

mod bounds;
mod jury;
mod scan;

mod chessman;
mod circuit_wiring;
mod guess_number;
mod hdu_1010;
mod hdu_2128;
mod seating;
