// For scalac to compile and run: case classes, pattern matching, implicits and collections.
sealed trait Term
case class Number(value: BigInt) extends Term
case class Variable(name: String) extends Term
case class Sum(left: Term, right: Term) extends Term
case class Product(left: Term, right: Term) extends Term

object Calculator {
  implicit def number(value: Int): Term = Number(value)

  def derive(term: Term): Term = term match {
    case Number(_) => 0
    case Variable(_) => 1
    case Sum(a, b) => Sum(derive(a), derive(b))
    case Product(a, b) => Sum(Product(derive(a), b), Product(a, derive(b)))
  }

  def evaluate(term: Term)(implicit values: Map[String, BigInt]): BigInt = term match {
    case Number(value) => value
    case Variable(name) => values(name)
    case Sum(a, b) => evaluate(a) + evaluate(b)
    case Product(a, b) => evaluate(a) * evaluate(b)
  }

  def main(arguments: Array[String]): Unit = {
    implicit val values = Map("x" -> BigInt(12))
    val polynomial = (1 to 8).map(n => Sum(Variable("x"), n): Term).reduce(Product)
    for ((term, order) <- Stream.iterate(polynomial)(derive).take(5).zipWithIndex) println(s"$order: ${evaluate(term)}")
  }
}
