// Groups made-up sales with closures and a trait, and prints them as JSON and XML.
import groovy.json.JsonOutput
import groovy.transform.Canonical
import groovy.xml.MarkupBuilder

trait Priced { BigDecimal getTotal() { price * count } }
@Canonical class Sale implements Priced { String region; int count; BigDecimal price }

def random = new Random(1)
def sales = (1..5000).collect { new Sale(['north', 'south', 'east'][it % 3], random.nextInt(9) + 1, random.nextInt(900) / 100) }
def totals = sales.groupBy { it.region }.collectEntries { region, group -> [region, group*.total.sum()] }
println JsonOutput.prettyPrint(JsonOutput.toJson(totals))

new MarkupBuilder().largest {
    sales.sort(false) { -it.total }.take(5).each { sale -> line(region: sale.region, "${sale.count} at ${sale.price}") }
}
Integer.metaClass.collatz = { -> int steps = 0; for (long n = delegate; n > 1; steps++) n = n % 2 ? 3 * n + 1 : n >> 1; steps }
println "\n" + (1..2000).max { it.collatz() }
