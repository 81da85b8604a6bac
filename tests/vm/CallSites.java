import static java.lang.invoke.MethodType.methodType;
import static support.Show.attempt;
import static support.Show.line;

import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.SwitchPoint;
import java.lang.invoke.VolatileCallSite;
import java.util.List;

/** A changed target takes effect, and a switch point flips once. */
public class CallSites {
    static MethodHandle constant(String value) {
        return MethodHandles.constant(String.class, value);
    }

    public static void main(String[] args) throws Throwable {
        for (CallSite site : List.of(new MutableCallSite(constant("old")), new VolatileCallSite(constant("old")),
            new ConstantCallSite(constant("old")))) {
            MethodHandle invoker = site.dynamicInvoker();
            line((String) invoker.invokeExact());
            attempt("retarget", () -> site.setTarget(constant("new")));
            line((String) invoker.invokeExact());
        }
        attempt("no target", () -> new MutableCallSite(methodType(void.class)).dynamicInvoker().invoke());
        SwitchPoint point = new SwitchPoint();
        MethodHandle guarded = point.guardWithTest(constant("valid"), constant("invalid"));
        line(guarded.invoke());
        SwitchPoint.invalidateAll(new SwitchPoint[] {point});
        line(guarded.invoke());
    }
}
