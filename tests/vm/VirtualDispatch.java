import static support.Show.line;

/** Overriding, super calls, bridges, and calls from a constructor. */
public class VirtualDispatch {
    abstract static class Animal implements Comparable<Animal> {
        Animal() {
            line("constructing", sound());
        }

        abstract Object sound();
        private String secret() { return "animal"; }
        static String kind() { return "static animal"; }
        String describe() { return secret(); }
    }

    static class Dog extends Animal {
        String bark = "woof".trim();

        @Override String sound() { return bark; }
        String secret() { return "dog"; }
        static String kind() { return "static dog"; }
        @Override public int compareTo(Animal other) { return 1; }
    }

    static class Puppy extends Dog {
        @Override String sound() { return String.valueOf(super.sound()).toUpperCase(); }
        @Override String describe() { return super.describe().concat(secret()); }
        @Override public String toString() { return "puppy"; }
    }

    public static void main(String[] args) {
        for (Animal animal : new Animal[] {new Dog(), new Puppy()}) {
            Comparable<Animal> comparable = animal;
            line(animal.sound(), animal.describe(), animal.kind(), animal.compareTo(null),
                comparable.compareTo(animal));
            line(comparable.equals(animal), comparable.toString().equals("puppy"));
        }
    }
}
