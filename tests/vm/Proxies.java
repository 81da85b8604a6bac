import static support.Show.attempt;
import static support.Show.line;

import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.function.Supplier;

/** Proxies box arguments, route Object's methods, wrap checked exceptions and reach defaults. */
public class Proxies {
    public interface Service {
        long add(int a, double b);
        void fail(Throwable thrown) throws IOException;
        int nothing();
        default String greet(String name) { return "hello " + name; }
    }

    interface Local {}

    public static void main(String[] args) throws Throwable {
        InvocationHandler handler = (proxy, method, arguments) -> switch (method.getName()) {
            case "add" -> (long) ((int) arguments[0] + (double) arguments[1]);
            case "fail" -> throw (Throwable) arguments[0];
            case "greet" -> InvocationHandler.invokeDefault(proxy, method, arguments) + "!";
            case "toString", "get" -> method.getDeclaringClass().getName();
            default -> null;
        };
        ClassLoader loader = Proxies.class.getClassLoader();
        Service service = (Service) Proxy.newProxyInstance(loader, new Class<?>[] {Service.class, Supplier.class},
            handler);
        line(service.add(1, 2.5), service.greet("you"), service, ((Supplier<?>) service).get());
        attempt("declared", () -> service.fail(new IOException()));
        attempt("undeclared", () -> service.fail(new Exception()));
        attempt("null for an int", () -> service.nothing());
        line(Proxy.isProxyClass(service.getClass()), service.getClass().getModule().isNamed(),
            Proxy.getInvocationHandler(service) == handler);
        line(Proxy.newProxyInstance(loader, new Class<?>[] {Local.class}, handler).getClass().getModule().isNamed());
        line(Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, handler));
    }
}
