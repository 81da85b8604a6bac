import java.util.List;
import java.util.Optional;

/** A ray tracer written with immutable values. */
public class Rays {
    record Vector(double x, double y, double z) {
        Vector plus(Vector other) { return new Vector(x + other.x, y + other.y, z + other.z); }
        Vector times(double factor) { return new Vector(x * factor, y * factor, z * factor); }
        Vector minus(Vector other) { return plus(other.times(-1)); }
        double dot(Vector other) { return x * other.x + y * other.y + z * other.z; }
        Vector unit() { return times(1 / Math.sqrt(dot(this))); }
    }

    record Hit(double distance, Vector normal) {}

    sealed interface Shape {
        Optional<Hit> hit(Vector origin, Vector direction);
    }

    record Sphere(Vector centre, double radius) implements Shape {
        public Optional<Hit> hit(Vector origin, Vector direction) {
            Vector offset = centre.minus(origin);
            double along = offset.dot(direction), square = radius * radius - offset.dot(offset) + along * along;
            double distance = square < 0 ? -1 : along - Math.sqrt(square);
            if (distance < 1e-6) return Optional.empty();
            return Optional.of(new Hit(distance, direction.times(distance).minus(offset).unit()));
        }
    }

    record Floor(double height) implements Shape {
        public Optional<Hit> hit(Vector origin, Vector direction) {
            double distance = (height - origin.y) / direction.y;
            return distance > 1e-6 ? Optional.of(new Hit(distance, new Vector(0, 1, 0))) : Optional.empty();
        }
    }

    static final Vector LIGHT = new Vector(1, 2, -1).unit();

    static double trace(List<Shape> scene, Vector origin, Vector direction, int depth) {
        Hit nearest = null;
        for (Shape shape : scene) {
            Hit hit = shape.hit(origin, direction).orElse(null);
            if (hit != null && (nearest == null || hit.distance < nearest.distance)) nearest = hit;
        }
        if (nearest == null) return 0.1;
        double light = Math.max(0, nearest.normal.dot(LIGHT));
        if (depth == 0) return light;
        Vector reflected = direction.minus(nearest.normal.times(2 * direction.dot(nearest.normal)));
        return 0.6 * light + 0.4 * trace(scene, origin.plus(direction.times(nearest.distance)), reflected, depth - 1);
    }

    public static void main(String[] arguments) {
        List<Shape> scene = List.of(new Floor(-1), new Sphere(new Vector(0, 0, 4), 1), new Sphere(new Vector(2, 0.5, 5), 1.2),
                new Sphere(new Vector(-2, 0, 3.5), 0.8), new Sphere(new Vector(0, 2.5, 6), 1.5));
        int side = 300;
        long total = 0;
        for (int frame = Scale.of(arguments, 120); frame > 0; frame--) {
            Vector eye = new Vector(frame % 50 * 0.01, 0.2, 0);
            for (int pixel = 0; pixel < side * side; pixel++) {
                Vector direction = new Vector(pixel % side - side / 2.0, pixel / side - side / 2.0 + 0.5, side / 1.5).unit();
                total += Math.round(255 * trace(scene, eye, direction, 4));
            }
        }
        System.out.println(total);
    }
}
