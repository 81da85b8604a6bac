import java.util.Random;

/** Short-lived objects: updates of an immutable search tree, each of which copies a path. */
public class Allocation {
    record Node(Node left, int key, Node right) {}

    static Node with(Node node, int key) {
        if (node == null) return new Node(null, key, null);
        if (key < node.key) return new Node(with(node.left, key), node.key, node.right);
        return new Node(node.left, node.key, key == node.key ? node.right : with(node.right, key));
    }

    static int height(Node node) {
        return node == null ? 0 : 1 + Math.max(height(node.left), height(node.right));
    }

    public static void main(String[] args) {
        Random random = new Random(3);
        Node root = null;
        for (int i = Scale.of(args, 3_000_000); i > 0; i--) root = with(root, random.nextInt(100_000));
        System.out.println(height(root));
    }
}
