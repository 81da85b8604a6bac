package support;

import java.util.function.BooleanSupplier;

public final class Collecting {
    private Collecting() {}

    /** Collects until the condition holds, and says whether it did within a few seconds. */
    public static boolean collectUntil(BooleanSupplier condition) throws InterruptedException {
        for (int attempt = 0; attempt < 70; attempt++) {
            System.gc();
            Thread.sleep(attempt + 1);
            if (condition.getAsBoolean()) return true;
        }
        return false;
    }
}
