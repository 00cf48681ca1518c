using System;

class Program {
    static void Main() {
        long number = long.Parse(Console.ReadLine());
        Console.WriteLine(number);
    }
}
