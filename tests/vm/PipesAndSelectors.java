import static support.Show.attempt;
import static support.Show.line;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.Pipe;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;

/** Selecting on a pipe, and interrupting or closing a blocked read. */
public class PipesAndSelectors {
    public static void main(String[] args) throws Throwable {
        Pipe pipe = Pipe.open();
        try (Selector selector = Selector.open()) {
            pipe.source().configureBlocking(false).register(selector, SelectionKey.OP_READ);
            line(selector.selectNow(), selector.wakeup().select(), pipe.sink().write(ByteBuffer.allocate(3)),
                selector.select(20_000));
        }
        for (boolean interrupting : new boolean[] {true, false}) {
            Pipe silent = Pipe.open();
            Thread reader = new Thread(() -> {
                try {
                    silent.source().read(ByteBuffer.allocate(1));
                } catch (IOException thrown) {
                    line(thrown instanceof ClosedChannelException, thrown instanceof ClosedByInterruptException);
                }
            });
            reader.start();
            Thread.sleep(20);
            // A thread in a system call must not hold up a collection.
            System.gc();
            if (interrupting) reader.interrupt();
            else silent.source().close();
            reader.join();
        }
        pipe.source().close();
        attempt("a broken pipe", () -> pipe.sink().write(ByteBuffer.allocate(1)));
    }
}
