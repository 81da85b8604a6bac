import static support.Show.line;

/** Dense, sparse, string and enum switches, at the ends of their ranges. */
public class Switches {
    enum Suit { CLUBS, HEARTS, SPADES }

    public static void main(String[] args) {
        int min = Integer.MIN_VALUE, max = Integer.MAX_VALUE;
        for (int key : new int[] {min, min + 1, min + 3, -1000, -3, -2, -1, 0, 1, 2, 3, 1000, max - 3, max - 1, max}) {
            int steps = 0;
            switch (key) {
                case -2: steps++;
                case -1: steps++;
                default: steps++;
                case 1: steps++; break;
                case 2: steps = 100;
            }
            switch (key) {}
            line(key, steps,
                switch (key) { case Integer.MIN_VALUE -> 1; case -1000 -> 2; case 0 -> 3; case 0x7fffffff -> 4;
                default -> 0; },
                switch (key) { case 0x7ffffffd -> 1; case 0x7ffffffe -> 2; case 0x7fffffff -> 3; default -> 0; },
                switch (key) { case 0x80000000 -> 1; case 0x80000001 -> 2; case 0x80000002 -> 3; default -> 0; });
        }
        for (String key : new String[] {"Aa", "BB", "C#", ""}) {
            line(switch (key) { case "Aa" -> 1; case "BB" -> 2; case "" -> 3; default -> 0; });
        }
        for (Suit suit : Suit.values()) line(switch (suit) { case SPADES, CLUBS -> "black"; case HEARTS -> "red"; });
    }
}
