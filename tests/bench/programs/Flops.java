/** Floating point in tight loops: integrating a polynomial, and multiplying matrices. */
public class Flops {
    static final int ORDER = 128;

    /** The integral from 0 to the limit of a series for the sine, over 1 + x * x, by the midpoint rule. */
    static double integrate(double limit, int steps) {
        double width = limit / steps, sum = 0;
        for (int i = 0; i < steps; i++) {
            double x = (i + 0.5) * width, square = x * x;
            sum += x * (1 + square * (-1.0 / 6 + square * (1.0 / 120 + square * (-1.0 / 5040)))) / (1 + square);
        }
        return sum * width;
    }

    static double[][] multiply(double[][] left, double[][] right) {
        double[][] product = new double[ORDER][ORDER];
        for (int i = 0; i < ORDER; i++) {
            for (int k = 0; k < ORDER; k++) {
                double factor = left[i][k];
                double[] from = right[k], to = product[i];
                for (int j = 0; j < ORDER; j++) to[j] += factor * from[j];
            }
        }
        return product;
    }

    public static void main(String[] args) {
        double[][] matrix = new double[ORDER][ORDER];
        for (int i = 0; i < ORDER * ORDER; i++) matrix[i / ORDER][i % ORDER] = 1.0 / (1 + i % 97);
        double digest = 0;
        for (int round = Scale.of(args, 600); round > 0; round--) {
            matrix[round % ORDER][0] = integrate(1 + 1.0 / round, 1_000_000);
            digest += multiply(matrix, matrix)[round % ORDER][1];
        }
        System.out.println(digest);
    }
}
