// options: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED

import static java.lang.invoke.MethodType.methodType;
import static support.Show.attempt;
import static support.Show.line;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.reflect.Field;
import java.util.List;
import support.Assembler;

/** A hidden class has no findable name, refers to itself, may join a nest, and carries class data. */
public class HiddenClasses {
    private static String secret = "the host's secret";

    public static void main(String[] args) throws Throwable {
        byte[] bytes = Assembler.assembleOne("""
            class public Ghost | constructor | field static self Ljava/lang/Class; | field public final fixed I
            method static <clinit> ()V | ldc type LGhost; | putstatic Ghost self Ljava/lang/Class; | return
            method public static self ()Ljava/lang/Object; | getstatic Ghost self Ljava/lang/Class; | areturn
            method public static peek ()Ljava/lang/Object; | getstatic HiddenClasses secret Ljava/lang/String; | areturn
            method public static trace ()Ljava/lang/Object; | new java/lang/Error | dup
            invokespecial java/lang/Error <init> ()V | areturn
            """);
        Lookup own = MethodHandles.lookup();
        Lookup mate = own.defineHiddenClassWithClassData(bytes, "data", true, Lookup.ClassOption.NESTMATE);
        for (Lookup lookup : List.of(own.defineHiddenClass(bytes, false), mate)) {
            Class<?> type = lookup.lookupClass();
            line(type.isHidden(), type.getName().startsWith("Ghost/"), type.getCanonicalName(),
                type.getNestHost() == HiddenClasses.class,
                type.getMethod("self").invoke(null) == type, MethodHandles.classData(lookup, "_", String.class));
            attempt("private access", () -> lookup.findStatic(type, "peek", methodType(Object.class)).invoke());
            attempt("by name", () -> Class.forName(type.getName()));
            line(((Error) type.getMethod("trace").invoke(null)).getStackTrace()[0].getMethodName());
            Field fixed = type.getField("fixed");
            fixed.setAccessible(true);
            attempt("writing a final field", () -> fixed.setInt(type.getConstructor().newInstance(), 1));
        }
        attempt("before an ordinary definition", () -> Class.forName("Ghost"));
        line(own.defineClass(bytes) == Class.forName("Ghost"));
        attempt("in another package", () -> own.defineHiddenClass(Assembler.assembleOne("class p/Ghost"), true));
    }
}
