package android.os;

import java.util.Objects;
import java.util.function.Predicate;

/** Sends messages to a Looper's thread, and handles them there. A null token or object matches any. */
public class Handler {
    public interface Callback {
        /** Returns whether the message needs no more handling. */
        boolean handleMessage(Message message);
    }

    private final Looper looper;
    private final Callback callback;

    public Handler() {
        this(Looper.required(), null);
    }

    public Handler(Callback callback) {
        this(Looper.required(), callback);
    }

    public Handler(Looper looper) {
        this(looper, null);
    }

    public Handler(Looper looper, Callback callback) {
        this.looper = Objects.requireNonNull(looper, "looper");
        this.callback = callback;
    }

    /** There are no barriers for its messages to pass. */
    public static Handler createAsync(Looper looper) {
        return new Handler(looper);
    }

    public static Handler createAsync(Looper looper, Callback callback) {
        return new Handler(looper, callback);
    }

    public final Looper getLooper() {
        return looper;
    }

    public void handleMessage(Message message) {}

    public void dispatchMessage(Message message) {
        if (message.callback != null) {
            message.callback.run();
        } else if (callback == null || !callback.handleMessage(message)) {
            handleMessage(message);
        }
    }

    public final Message obtainMessage() {
        return Message.obtain(this);
    }

    public final Message obtainMessage(int what) {
        return Message.obtain(this, what);
    }

    public final Message obtainMessage(int what, Object obj) {
        return Message.obtain(this, what, obj);
    }

    public final Message obtainMessage(int what, int arg1, int arg2) {
        return Message.obtain(this, what, arg1, arg2);
    }

    public final Message obtainMessage(int what, int arg1, int arg2, Object obj) {
        return Message.obtain(this, what, arg1, arg2, obj);
    }

    public final boolean post(Runnable task) {
        return postDelayed(task, 0);
    }

    public final boolean postDelayed(Runnable task, long delayMillis) {
        return postDelayed(task, null, delayMillis);
    }

    public final boolean postDelayed(Runnable task, Object token, long delayMillis) {
        return sendMessageDelayed(messageOf(task, token), delayMillis);
    }

    public final boolean postAtTime(Runnable task, long uptimeMillis) {
        return postAtTime(task, null, uptimeMillis);
    }

    public final boolean postAtTime(Runnable task, Object token, long uptimeMillis) {
        return sendMessageAtTime(messageOf(task, token), uptimeMillis);
    }

    public final boolean postAtFrontOfQueue(Runnable task) {
        return sendMessageAtFrontOfQueue(messageOf(task, null));
    }

    public final boolean sendEmptyMessage(int what) {
        return sendMessage(obtainMessage(what));
    }

    public final boolean sendEmptyMessageDelayed(int what, long delayMillis) {
        return sendMessageDelayed(obtainMessage(what), delayMillis);
    }

    public final boolean sendEmptyMessageAtTime(int what, long uptimeMillis) {
        return sendMessageAtTime(obtainMessage(what), uptimeMillis);
    }

    public final boolean sendMessage(Message message) {
        return sendMessageDelayed(message, 0);
    }

    public final boolean sendMessageDelayed(Message message, long delayMillis) {
        long now = SystemClock.uptimeMillis();
        return sendMessageAtTime(message, now + Math.min(Math.max(delayMillis, 0), Long.MAX_VALUE - now));
    }

    public boolean sendMessageAtTime(Message message, long uptimeMillis) {
        return looper.getQueue().add(message, this, uptimeMillis);
    }

    public final boolean sendMessageAtFrontOfQueue(Message message) {
        return looper.getQueue().add(message, this, 0);
    }

    public final boolean hasMessages(int what) {
        return hasMessages(what, null);
    }

    public final boolean hasMessages(int what, Object obj) {
        return looper.getQueue().contains(own(obj).and(message -> message.what == what));
    }

    public final boolean hasCallbacks(Runnable task) {
        return looper.getQueue().contains(own(null).and(message -> message.callback == task));
    }

    public final void removeMessages(int what) {
        removeMessages(what, null);
    }

    public final void removeMessages(int what, Object obj) {
        looper.getQueue().remove(own(obj).and(message -> message.what == what));
    }

    public final void removeCallbacks(Runnable task) {
        removeCallbacks(task, null);
    }

    public final void removeCallbacks(Runnable task, Object token) {
        if (task != null) looper.getQueue().remove(own(token).and(message -> message.callback == task));
    }

    public final void removeCallbacksAndMessages(Object token) {
        looper.getQueue().remove(own(token));
    }

    private Predicate<Message> own(Object token) {
        return message -> message.target == this && (token == null || message.obj == token);
    }

    private Message messageOf(Runnable task, Object token) {
        Message message = Message.obtain(this, task);
        message.obj = token;
        return message;
    }
}
