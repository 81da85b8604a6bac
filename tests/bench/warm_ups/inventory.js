function Item(name, price, count) {
    this.name = name;
    this.price = price;
    this.count = count;
}
Item.prototype.worth = function () { return this.price * this.count; };

var items = [], shelves = {};
for (var n = 1; n <= 400; n++) {
    var item = new Item("item-" + n.toString(16), (n * 37 % 500) / 4, n % 7);
    var shelf = item.name.slice(-1).toUpperCase();
    items.push(item);
    shelves[shelf] = (shelves[shelf] || 0) + item.worth();
}
items.sort(function (left, right) { return right.worth() - left.worth() || (left.name < right.name ? -1 : 1); });
var total = items.filter(function (each) { return each.count > 0 && /[a-f]$/.test(each.name); })
    .map(function (each) { return each.worth(); })
    .reduce(function (sum, worth) { return sum + worth; }, 0);
try {
    JSON.parse("{");
} catch (error) {
    print(error.name);
}
print(Object.keys(shelves).sort().join(" "), Math.round(total), total.toFixed(2));
print(JSON.stringify({best: items.slice(0, 3), shelves: shelves}).replace(/"/g, "").split(",").length);
