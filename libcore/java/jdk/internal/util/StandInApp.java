package jdk.internal.util;

/** The least that an app does. A zygote's template watches a launch of this to learn which pages all launches use. */
public final class StandInApp {
    private StandInApp() {}

    public static void main(String[] arguments) {
        System.out.println("a line");
    }
}
