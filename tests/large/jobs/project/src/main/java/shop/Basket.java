package shop;

import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;

/** What a customer means to buy, priced by a catalogue. */
public class Basket {
    public interface Catalogue {
        BigDecimal priceOf(String article);
    }

    public static class Warehouse {
        public boolean reserve(String article, int count) {
            throw new IllegalStateException("not connected");
        }
    }

    private final Map<String, Integer> counts = new LinkedHashMap<>();
    private final Catalogue catalogue;
    private final Warehouse warehouse;

    public Basket(Catalogue catalogue, Warehouse warehouse) {
        this.catalogue = catalogue;
        this.warehouse = warehouse;
    }

    public void add(String article, int count) {
        if (count <= 0) throw new IllegalArgumentException("count " + count);
        if (warehouse.reserve(article, count)) counts.merge(article, count, Integer::sum);
    }

    public BigDecimal total() {
        return counts.entrySet().stream()
                .map(line -> catalogue.priceOf(line.getKey()).multiply(BigDecimal.valueOf(line.getValue())))
                .reduce(BigDecimal.ZERO, BigDecimal::add);
    }
}
