import static support.Show.attempt;
import static support.Show.line;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntSupplier;

/** Graphs, records, enums and lambdas round-trip, with the same bytes and default serial numbers. */
public class Serialization {
    static class Plain {
        int constructed = 7;
    }

    static class Link extends Plain implements Serializable {
        static final List<String> STATIC_STATE = new ArrayList<>();
        final long[] values = {1, -2};
        transient String skipped = "lost";
        Link next = this;
        Object payload;

        synchronized void affectsTheSerialNumber() {}

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            in.defaultReadObject();
            skipped += " and restored";
        }
    }

    record Point(int x, Thread.State state) implements Serializable {}

    @SuppressWarnings("unchecked")
    static <T> T copy(T object) throws IOException, ClassNotFoundException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(object);
        }
        line(bytes.size(), Arrays.hashCode(bytes.toByteArray()));
        return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    public static void main(String[] args) throws Throwable {
        Link link = new Link();
        link.constructed = 0;
        link.payload = new TreeMap<>(Map.of("point", new Point(1, Thread.State.NEW)));
        link = copy(link);
        line(link.constructed, link.values, link.skipped, link.next == link, link.payload);
        line(ObjectStreamClass.lookup(Link.class).getSerialVersionUID(),
            ObjectStreamClass.lookup(int[].class).getSerialVersionUID());
        int captured = args.length + 5;
        line(copy((IntSupplier & Serializable) () -> captured).getAsInt());
        attempt("not serializable", () -> copy(new Plain()));
    }
}
