// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED

import static support.Show.line;

import java.lang.invoke.MethodHandles;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.Opcodes;

/** An IllegalAccessError names an unnamed module by its identity hash. */
public class UnnamedModulesAreToldApart {
    public static void main(String[] args) throws Exception {
        ClassWriter writer = new ClassWriter(0);
        writer.visit(Opcodes.V17, 0, "Heir", null, "java/lang/Object", new String[] {"sun/nio/ch/Interruptible"});
        try {
            MethodHandles.lookup().defineClass(writer.toByteArray());
        } catch (IllegalAccessError thrown) {
            int hash = System.identityHashCode(UnnamedModulesAreToldApart.class.getModule());
            line(thrown.getMessage().replaceAll("@0x0*" + Integer.toHexString(hash) + "\\b", "@HASH"));
        }
    }
}
