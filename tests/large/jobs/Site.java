import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.catalina.startup.Tomcat;

/** Starts Tomcat on a free port of the loopback, posts 300 forms to it in one session, and stops it. */
public class Site extends HttpServlet {
    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Integer before = (Integer) request.getSession().getAttribute("total");
        int total = Integer.parseInt(request.getParameter("count")) + (before == null ? 0 : before);
        request.getSession().setAttribute("total", total);
        response.setContentType("text/plain; charset=UTF-8");
        if (total % 7 == 0) response.setStatus(HttpServletResponse.SC_ACCEPTED);
        response.getWriter().print((request.getParameter("article") + " × " + total + "\n").repeat(total % 900));
    }

    public static void main(String[] arguments) throws Exception {
        Logger.getLogger("").setLevel(Level.SEVERE);
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir("out");
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        var context = tomcat.addContext("", null);
        Tomcat.addServlet(context, "basket", new Site()).addMapping("/basket");
        tomcat.start();

        HttpClient client = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).cookieHandler(new CookieManager()).build();
        URI address = URI.create("http://127.0.0.1:" + tomcat.getConnector().getLocalPort() + "/basket");
        for (int count = 0; count < 300; count++) {
            HttpRequest request = HttpRequest.newBuilder(address)
                    .header("Content-Type", "application/x-www-form-urlencoded; charset=UTF-8")
                    .POST(HttpRequest.BodyPublishers.ofString("article=th%C3%A9&count=" + count)).build();
            HttpResponse<String> response = client.send(request, HttpResponse.BodyHandlers.ofString());
            System.out.println(response.statusCode() + " " + response.body().hashCode());
        }
        tomcat.stop();
        tomcat.destroy();
    }
}
