import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;

/** A course exercise: shuffles a pack with a fixed seed, deals ten hands, and names each. */
public class Poker {
    enum Suit { CLUBS, DIAMONDS, HEARTS, SPADES }

    enum Rank { TWO, THREE, FOUR, FIVE, SIX, SEVEN, EIGHT, NINE, TEN, JACK, QUEEN, KING, ACE }

    record Card(Rank rank, Suit suit) {}

    static String name(List<Card> hand) {
        Map<Rank, Integer> counts = new EnumMap<>(Rank.class);
        for (Card card : hand) counts.merge(card.rank(), 1, Integer::sum);
        boolean flush = hand.stream().map(Card::suit).distinct().count() == 1;
        Rank high = Collections.max(counts.keySet()), low = Collections.min(counts.keySet());
        int most = Collections.max(counts.values());
        return switch (counts.size()) {
            case 2 -> most == 4 ? "four of a kind" : "full house";
            case 3 -> most == 3 ? "three of a kind" : "two pairs";
            case 4 -> "a pair";
            default -> high.ordinal() - low.ordinal() == 4 ? (flush ? "straight flush" : "straight") : flush ? "flush" : high + " high";
        };
    }

    public static void main(String[] args) {
        List<Card> pack = new ArrayList<>();
        for (Suit suit : Suit.values()) for (Rank rank : Rank.values()) pack.add(new Card(rank, suit));
        Collections.shuffle(pack, new Random(52));
        for (int first = 0; first + 5 <= pack.size(); first += 5) {
            List<Card> hand = pack.subList(first, first + 5);
            StringJoiner cards = new StringJoiner(" ", "[", "]");
            for (Card card : hand) cards.add(card.rank().name().toLowerCase() + "/" + card.suit().name().charAt(0));
            System.out.println(cards + " " + name(hand));
        }
    }
}
