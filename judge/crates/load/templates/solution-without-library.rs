fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut tokens = input.split_whitespace();
    let number: i64 = tokens.next().unwrap().parse().unwrap();
    println!("{}", number);
}
