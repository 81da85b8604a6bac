import static support.Show.line;

/** The most specific default wins, and a class's method beats any default. */
public class DefaultMethods {
    interface Top {
        default String name() { return "top"; }
        default String viaPrivate() { return secret(); }
        private String secret() { return name().concat("!"); }
        static String shared() { return "static"; }
    }

    interface Left extends Top {
        @Override default String name() { return "left"; }
    }

    interface Right extends Top {}

    interface Again extends Left {
        @Override String name();
    }

    static class Plain {
        public String name() { return "class"; }
    }

    static class OnlyTop implements Right {}
    static class Diamond implements Right, Left, Top {}
    static class LaterLeft extends OnlyTop implements Left {}
    static class ClassWins extends Plain implements Again {}

    static class Explicit extends Diamond implements Right {
        @Override public String name() { return super.name().concat("+"); }
    }

    static class Chooses implements Right {
        @Override public String name() { return Right.super.name().concat("?"); }
    }

    public static void main(String[] args) {
        Top[] all = {new OnlyTop(), new Diamond(), new LaterLeft(), new ClassWins(), new Explicit(), new Chooses()};
        for (Top top : all) {
            line(top.name(), top.viaPrivate(), top instanceof OnlyTop only ? only.name() : Top.shared());
        }
    }
}
