fun main() {
    val number = readLine()!!.trim().toLong()
    println(number)
}
