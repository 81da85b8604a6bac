import static support.Show.attempt;
import static support.Show.line;

import java.io.IOException;
import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** sun.misc.Unsafe on fields, arrays and native memory. */
public class UnsafeAccess {
    static class Holder {
        static Object shared = "shared";
        boolean z = true;
        short s;
        int i = 5;
        long j;
        double d;
        Object o;
    }

    static Unsafe unsafe;

    static long offset(String name) throws NoSuchFieldException {
        return unsafe.objectFieldOffset(Holder.class.getDeclaredField(name));
    }

    public static void main(String[] args) throws Throwable {
        Field instance = Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        unsafe = (Unsafe) instance.get(null);
        Holder holder = (Holder) unsafe.allocateInstance(Holder.class);
        unsafe.putShortVolatile(holder, offset("s"), (short) -2);
        unsafe.putDouble(holder, offset("d"), 1.5);
        unsafe.putOrderedObject(holder, offset("o"), new int[] {1});
        System.gc();
        line(holder.z, holder.s, holder.d, holder.o, unsafe.compareAndSwapInt(holder, offset("i"), 0, 7),
            unsafe.getAndAddLong(holder, offset("j"), -1), unsafe.compareAndSwapObject(holder, offset("o"), null, ""),
            holder.i, holder.j);
        Field shared = Holder.class.getDeclaredField("shared");
        line(unsafe.getAndSetObject(unsafe.staticFieldBase(shared), unsafe.staticFieldOffset(shared), "changed"),
            Holder.shared);

        String[] strings = {"a", "b"};
        line(unsafe.getObject(strings, (long) Unsafe.ARRAY_OBJECT_BASE_OFFSET + Unsafe.ARRAY_OBJECT_INDEX_SCALE),
            Unsafe.ARRAY_CHAR_INDEX_SCALE, Unsafe.ARRAY_LONG_BASE_OFFSET % 8, unsafe.addressSize(), unsafe.pageSize());
        long address = unsafe.allocateMemory(16);
        unsafe.setMemory(address, 16, (byte) 1);
        unsafe.putLong(address + 3, 0x0807060504030200L);
        address = unsafe.reallocateMemory(address, 4096);
        byte[] bytes = new byte[12];
        unsafe.copyMemory(null, address, bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET, bytes.length);
        line(bytes, unsafe.getInt(address + 1), unsafe.getShort(bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET + 5L),
            unsafe.allocateMemory(0));
        unsafe.freeMemory(address);
        attempt("throwing", () -> unsafe.throwException(new IOException()));
        attempt("an abstract class", () -> unsafe.allocateInstance(Number.class));
        attempt("an array class", () -> unsafe.allocateInstance(int[].class));
    }
}
