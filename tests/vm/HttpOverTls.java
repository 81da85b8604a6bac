// run: --allow-net
// options: --add-exports java.base/sun.security.tools.keytool=ALL-UNNAMED --add-exports java.base/sun.security.x509=ALL-UNNAMED

import static support.Show.line;

import com.sun.net.httpserver.*;
import java.io.IOException;
import java.net.*;
import java.net.http.*;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.Date;
import javax.net.ssl.*;
import sun.security.tools.keytool.CertAndKeyGen;
import sun.security.x509.*;

/** Both HTTP clients talk to this program's own server, plainly and over TLS with a certificate that it has made. */
public class HttpOverTls {
    static SSLContext context(boolean trustsIt) throws Exception {
        CertAndKeyGen maker = new CertAndKeyGen("EC", "SHA256withECDSA");
        maker.generate(256);
        CertificateExtensions extensions = new CertificateExtensions();
        extensions.set("names", new SubjectAlternativeNameExtension(
            new GeneralNames().add(new GeneralName(new IPAddressName("127.0.0.1")))));
        Certificate own = maker.getSelfCertificate(new X500Name("CN=test"), new Date(), 3600, extensions);
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setKeyEntry("key", maker.getPrivateKey(), new char[1], new Certificate[] {own});
        KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
        keys.init(store, new char[1]);
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(trustsIt ? store : null);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }

    static URI serve(HttpServer server, String scheme) throws IOException {
        server.bind(new InetSocketAddress("127.0.0.1", 0), 0);
        server.createContext("/", exchange -> {
            byte[] answer = (exchange.getRequestMethod() + " " + exchange.getRequestBody().readAllBytes().length).getBytes();
            exchange.sendResponseHeaders(200, answer.length);
            exchange.getResponseBody().write(answer);
            exchange.close();
        });
        server.start();
        return URI.create(scheme + "://127.0.0.1:" + server.getAddress().getPort() + "/");
    }

    static void post(SSLContext context, URI address, String protocol) throws Exception {
        HttpClient client = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).sslContext(context)
            .sslParameters(new SSLParameters(null, new String[] {protocol})).build();
        HttpRequest request =
            HttpRequest.newBuilder(address).POST(HttpRequest.BodyPublishers.ofByteArray(new byte[20_000])).build();
        HttpResponse<String> response = client.sendAsync(request, HttpResponse.BodyHandlers.ofString()).get();
        line(response.statusCode(), response.body(), response.sslSession().map(SSLSession::getProtocol));
    }

    static void get(SSLContext context, URI address) throws IOException {
        HttpsURLConnection connection = (HttpsURLConnection) address.toURL().openConnection(Proxy.NO_PROXY);
        connection.setSSLSocketFactory(context.getSocketFactory());
        try {
            line(new String(connection.getInputStream().readAllBytes()));
        } catch (SSLHandshakeException refusal) {
            line("refused");
        }
    }

    public static void main(String[] args) throws Exception {
        SSLContext context = context(true);
        HttpServer plain = HttpServer.create();
        HttpsServer secure = HttpsServer.create();
        secure.setHttpsConfigurator(new HttpsConfigurator(context));
        try {
            post(context, serve(plain, "http"), "TLSv1.3");
            URI address = serve(secure, "https");
            post(context, address, "TLSv1.3");
            post(context, address, "TLSv1.2");
            get(context, address);
            get(context(false), address);
        } finally {
            plain.stop(0);
            secure.stop(0);
        }
    }
}
