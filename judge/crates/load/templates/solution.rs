use solutions::scan;

fn main() {
    scan! { number: i64 }
    println!("{number}");
}
