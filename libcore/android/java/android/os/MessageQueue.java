package android.os;

import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/** A Looper's messages, by the time when each is due. */
public final class MessageQueue {
    public interface IdleHandler {
        /** Returns whether it is to stay. */
        boolean queueIdle();
    }

    private final PriorityQueue<Message> messages = new PriorityQueue<>((one, other) ->
            one.when != other.when ? Long.compare(one.when, other.when) : Long.compare(one.sequence, other.sequence));
    private final List<IdleHandler> idleHandlers = new CopyOnWriteArrayList<>();
    private long sentCount;
    private boolean isQuitting;

    MessageQueue() {}

    public void addIdleHandler(IdleHandler handler) {
        if (handler == null) throw new NullPointerException("Can't add a null IdleHandler");
        idleHandlers.add(handler);
    }

    public void removeIdleHandler(IdleHandler handler) {
        idleHandlers.remove(handler);
    }

    public synchronized boolean isIdle() {
        return messages.isEmpty() || messages.peek().when > SystemClock.uptimeMillis();
    }

    /** A time of 0 puts it before all others. */
    synchronized boolean add(Message message, Handler target, long when) {
        if (message.isInUse) throw new IllegalStateException(message + " This message is already in use.");
        if (isQuitting) return false;
        message.isInUse = true;
        message.target = target;
        message.when = when;
        message.sequence = when == 0 ? -++sentCount : ++sentCount;
        messages.add(message);
        notify();
        return true;
    }

    synchronized boolean contains(Predicate<Message> test) {
        return messages.stream().anyMatch(test);
    }

    synchronized void remove(Predicate<Message> test) {
        messages.removeIf(test);
    }

    synchronized void quit(boolean keepsThoseDue) {
        if (isQuitting) return;
        isQuitting = true;
        long now = SystemClock.uptimeMillis();
        remove(message -> !keepsThoseDue || message.when > now);
        notify();
    }

    /** Waits for one that is due. Null once it has quit. */
    Message next() {
        if (!idleHandlers.isEmpty() && isIdleAndOpen()) {
            for (IdleHandler handler : idleHandlers) {
                if (!handler.queueIdle()) idleHandlers.remove(handler);
            }
        }
        return take();
    }

    private synchronized boolean isIdleAndOpen() {
        return !isQuitting && isIdle();
    }

    private synchronized Message take() {
        boolean wasInterrupted = false;
        while (isIdleAndOpen()) {
            try {
                wait(messages.isEmpty() ? 0 : Math.max(1, messages.peek().when - SystemClock.uptimeMillis()));
            } catch (InterruptedException interrupt) {
                wasInterrupted = true;
            }
        }
        if (wasInterrupted) Thread.currentThread().interrupt();
        return messages.poll();
    }
}
