/** The least that a VM must do. */
public class HelloWorld {
    public static void main(String[] args) {
        System.out.println("Hello, world");
    }
}
