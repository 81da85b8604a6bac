// options: -Djava.security.manager=allow
// no-dex: it reads one of its own class files

import static support.Show.attempt;
import static support.Show.line;

import java.io.FileInputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.security.*;
import java.util.PropertyPermission;
import java.util.function.BooleanSupplier;

/** A frame without a permission is seen, and doPrivileged hides it, also once all is compiled and inlined. */
@SuppressWarnings("removal")
public class SecurityManagerSeesEveryFrame {
    /** Defined again, with no permissions. */
    public static class Guest implements BooleanSupplier {
        public BooleanSupplier next;
        public boolean getAsBoolean() { return next.getAsBoolean(); }
    }

    static final Permission PERMISSION = new PropertyPermission("user.home", "read");

    static class Confiner extends ClassLoader {
        BooleanSupplier guest(byte[] bytes, BooleanSupplier next) throws ReflectiveOperationException {
            Class<?> guest = defineClass(null, bytes, 0, bytes.length, new ProtectionDomain(null, new Permissions()));
            Object instance = guest.getConstructor().newInstance();
            guest.getField("next").set(instance, next);
            return (BooleanSupplier) instance;
        }
    }

    static boolean isAllowed() {
        try {
            AccessController.checkPermission(PERMISSION);
            return true;
        } catch (AccessControlException refusal) {
            return false;
        }
    }

    static boolean privileged(BooleanSupplier action, AccessControlContext context) {
        return AccessController.doPrivileged((PrivilegedAction<Boolean>) action::getAsBoolean, context);
    }

    static void count(String label, BooleanSupplier attempt) {
        int allowed = 0;
        for (int i = 0; i < 6000; i++) allowed += attempt.getAsBoolean() ? 1 : 0;
        line(label, allowed);
    }

    static BooleanSupplier asGuest(byte[] bytes, Deed action) throws ReflectiveOperationException {
        return new Confiner().guest(bytes, () -> { attempt(action.label, action.action); return true; });
    }

    record Deed(String label, support.Show.Action action) {}

    public static void main(String[] args) throws Throwable {
        byte[] bytes = Guest.class.getResourceAsStream("SecurityManagerSeesEveryFrame$Guest.class").readAllBytes();
        BooleanSupplier check = SecurityManagerSeesEveryFrame::isAllowed;
        AccessControlContext[] captured = new AccessControlContext[1];
        Policy.setPolicy(new Policy() {
            @Override public boolean implies(ProtectionDomain domain, Permission permission) { return true; }
        });
        System.setSecurityManager(new SecurityManager());
        new Confiner().guest(bytes, () -> (captured[0] = AccessController.getContext()) != null).getAsBoolean();

        count("trusted", check);
        count("below a guest", new Confiner().guest(bytes, check));
        count("privileged", new Confiner().guest(bytes, () -> privileged(check, null)));
        BooleanSupplier guest = new Confiner().guest(bytes, check);
        count("guest within privileged", () -> privileged(guest, null));
        count("in a guest's context", () -> privileged(check, captured[0]));
        count("limited to another permission", new Confiner().guest(bytes, () -> AccessController.doPrivileged(
            (PrivilegedAction<Boolean>) check::getAsBoolean, null, new RuntimePermission("other"))));

        for (Deed action : new Deed[] {
            new Deed("exit", () -> System.exit(3)),
            new Deed("file", () -> new FileInputStream("absent").close()),
            new Deed("property", () -> System.getProperty("user.home")),
            new Deed("reflection", () -> String.class.getDeclaredFields()),
            new Deed("handle", () -> MethodHandles.lookup()
                .findStatic(System.class, "getenv", MethodType.methodType(String.class, String.class)).invoke("HOME")),
            new Deed("loads from the JDK", () -> line(java.sql.Date.valueOf("2020-02-03"), "a" + bytes.length % 1)),
            new Deed("inherited by a thread", () -> {
                Thread thread = new Thread(() -> line("thread", isAllowed()));
                thread.start();
                thread.join();
            }),
        }) {
            asGuest(bytes, action).getAsBoolean();
        }
    }
}
