// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED

import static java.lang.invoke.MethodType.methodType;
import static support.Loader.runAssembly;
import static support.Show.line;

import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.util.ArrayList;
import java.util.List;
import support.Loader;

/** Each invokedynamic instruction has its own call site, linked at its first execution. */
public class InvokeDynamicLinksOnce {
    static final String BOOTSTRAP =
        " handle invokestatic InvokeDynamicLinksOnce bootstrap (Ljava/lang/invoke/MethodHandles$Lookup;"
        + "Ljava/lang/String;Ljava/lang/invoke/MethodType;I)Ljava/lang/invoke/CallSite; 5 |";
    static final List<MutableCallSite> SITES = new ArrayList<>();

    public static CallSite bootstrap(Lookup lookup, String name, MethodType type, int argument) {
        line("  linking", name, type, argument);
        if (name.equals("throwing")) throw new IllegalStateException();
        if (name.equals("absent")) return null;
        if (name.equals("mistyped")) return new MutableCallSite(methodType(void.class));
        MethodHandle constant = MethodHandles.constant(Object.class, SITES.size());
        SITES.add(new MutableCallSite(MethodHandles.dropArguments(constant, 0, type.parameterList())));
        return SITES.get(SITES.size() - 1);
    }

    public static void main(String[] args) throws Throwable {
        String call = "invokedynamic same ()Ljava/lang/Object;" + BOOTSTRAP;
        Loader twice = new Loader("main |" + call + call
            + "invokestatic java/util/List of (Ljava/lang/Object;Ljava/lang/Object;)Ljava/util/List; interface"
            + "| areturn");
        line(twice.call("Main", "run"), twice.call("Main", "run"));
        SITES.get(1).setTarget(MethodHandles.constant(Object.class, "changed"));
        line(twice.call("Main", "run"));
        runAssembly("with arguments", "main | lconst_1 | ldc 'a | fconst_0 | dconst_1 | iconst_0 |"
            + "invokedynamic wide (JLjava/lang/String;FDZ)Ljava/lang/Object;" + BOOTSTRAP + "areturn");
        for (String name : new String[] {"throwing", "absent", "mistyped"}) {
            Loader loader = new Loader("main | invokedynamic " + name + " ()Ljava/lang/Object;" + BOOTSTRAP
                + "areturn");
            for (int i = 0; i < 2; i++) {
                try {
                    loader.call("Main", "run");
                } catch (BootstrapMethodError thrown) {
                    line(name, thrown.getClass());
                }
            }
        }
    }
}
