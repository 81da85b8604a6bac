import java.util.Random;

/** Floating point and fields: bodies that attract one another. */
public class Orbits {
    static class Body {
        double x, y, speedX, speedY, mass;
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        Body[] bodies = new Body[40];
        for (int i = 0; i < bodies.length; i++) {
            bodies[i] = new Body();
            bodies[i].x = random.nextDouble();
            bodies[i].y = random.nextDouble();
            bodies[i].mass = random.nextDouble() / 1000;
        }
        for (int step = Scale.of(args, 200_000); step > 0; step--) {
            for (Body body : bodies) {
                for (Body other : bodies) {
                    double dx = other.x - body.x, dy = other.y - body.y, squared = dx * dx + dy * dy + 0.01;
                    double pull = other.mass / (squared * Math.sqrt(squared));
                    body.speedX += dx * pull;
                    body.speedY += dy * pull;
                }
            }
            for (Body body : bodies) {
                body.x += body.speedX / 1000;
                body.y += body.speedY / 1000;
            }
        }
        System.out.println(bodies[0].x);
    }
}
