// options: -ea -da:Assertions$Quiet

import static support.Show.line;

/** -ea and -da apply by class. */
public class Assertions {
    static class Quiet {}

    public static void main(String[] args) {
        line(Assertions.class.desiredAssertionStatus(), Quiet.class.desiredAssertionStatus(),
            String.class.desiredAssertionStatus());
        assert args.length > 0 : "no arguments";
    }
}
