// run: --allow-net

import static java.nio.charset.StandardCharsets.UTF_8;
import static support.Show.attempt;
import static support.Show.line;

import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;

/** java.net and NIO's channels, between this program's own sockets. */
public class SocketsOnLoopback {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    static ByteBuffer bytes(String text) { return UTF_8.encode(text); }
    static String text(ByteBuffer buffer) { return UTF_8.decode(buffer.flip()).toString(); }

    static void streams() throws Exception {
        try (ServerSocket server = new ServerSocket(); Socket client = new Socket()) {
            server.bind(ANY_PORT);
            client.connect(server.getLocalSocketAddress());
            try (Socket accepted = server.accept()) {
                client.setTcpNoDelay(true);
                client.getOutputStream().write("streamed".getBytes(UTF_8));
                client.shutdownOutput();
                line(new String(accepted.getInputStream().readAllBytes(), UTF_8), client.getTcpNoDelay());
                client.setSoTimeout(10);
                attempt("silence", () -> client.getInputStream().read());
                attempt("taken", () -> new ServerSocket().bind(server.getLocalSocketAddress()));
            }
            FutureTask<Socket> blocked = new FutureTask<>(server::accept);
            new Thread(blocked).start();
            Thread.sleep(20);
            server.close();
            attempt("closed under accept", () -> blocked.get());
        }
    }

    static void channels() throws Exception {
        try (ServerSocketChannel server = ServerSocketChannel.open().bind(ANY_PORT); Selector selector = Selector.open();
             SocketChannel client = SocketChannel.open(server.getLocalAddress())) {
            server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
            line("ready", selector.select());
            try (SocketChannel accepted = server.accept();
                 FileChannel file = FileChannel.open(Files.writeString(Path.of("sent"), " and sent"))) {
                client.write(new ByteBuffer[] {bytes("gath"), bytes("ered")});
                file.transferTo(0, file.size(), client);
                ByteBuffer received = ByteBuffer.allocateDirect(17);
                while (received.hasRemaining()) accepted.read(received);
                line(text(received));
                FutureTask<Integer> blocked = new FutureTask<>(() -> accepted.read(received.clear()));
                Thread reader = new Thread(blocked);
                reader.start();
                Thread.sleep(20);
                reader.interrupt();
                attempt("interrupted", () -> blocked.get());
            }
        }
    }

    static void asynchronous() throws Exception {
        try (var server = AsynchronousServerSocketChannel.open().bind(ANY_PORT);
             var client = AsynchronousSocketChannel.open()) {
            var accepting = server.accept();
            client.connect(server.getLocalAddress()).get();
            client.write(bytes("later")).get();
            ByteBuffer received = ByteBuffer.allocate(5);
            while (received.hasRemaining()) accepting.get().read(received).get();
            line(text(received));
        }
    }

    static void datagrams() throws Exception {
        try (DatagramChannel receiver = DatagramChannel.open().bind(ANY_PORT);
             DatagramSocket sender = new DatagramSocket(ANY_PORT)) {
            sender.send(new DatagramPacket("datagram".getBytes(UTF_8), 8, receiver.getLocalAddress()));
            ByteBuffer received = ByteBuffer.allocate(100);
            line(receiver.receive(received).equals(sender.getLocalSocketAddress()), text(received));
        }
    }

    public static void main(String[] args) throws Exception {
        streams();
        channels();
        asynchronous();
        datagrams();
        line(NetworkInterface.getByInetAddress(InetAddress.getLoopbackAddress()).isLoopback());
    }
}
