package android.os;

/** What a Handler is sent. None is pooled, so recycling only empties it. */
public final class Message {
    public int what, arg1, arg2;
    public Object obj;

    Handler target;
    Runnable callback;
    long when;
    /** Orders the messages of one time; negative for one that was put at the front. */
    long sequence;
    boolean isInUse;
    private boolean isAsynchronous;

    public Message() {}

    public static Message obtain() {
        return new Message();
    }

    public static Message obtain(Message original) {
        Message message = obtain(original.target, original.callback);
        message.copyFrom(original);
        return message;
    }

    public static Message obtain(Handler target) {
        return obtain(target, 0);
    }

    public static Message obtain(Handler target, Runnable callback) {
        Message message = obtain(target);
        message.callback = callback;
        return message;
    }

    public static Message obtain(Handler target, int what) {
        return obtain(target, what, null);
    }

    public static Message obtain(Handler target, int what, Object obj) {
        return obtain(target, what, 0, 0, obj);
    }

    public static Message obtain(Handler target, int what, int arg1, int arg2) {
        return obtain(target, what, arg1, arg2, null);
    }

    public static Message obtain(Handler target, int what, int arg1, int arg2, Object obj) {
        Message message = new Message();
        message.target = target;
        message.what = what;
        message.arg1 = arg1;
        message.arg2 = arg2;
        message.obj = obj;
        return message;
    }

    public void copyFrom(Message other) {
        what = other.what;
        arg1 = other.arg1;
        arg2 = other.arg2;
        obj = other.obj;
        isAsynchronous = other.isAsynchronous;
    }

    public void recycle() {
        if (isInUse) throw new IllegalStateException("This message cannot be recycled because it is still in use.");
        copyFrom(new Message());
        target = null;
        callback = null;
    }

    public long getWhen() {
        return when;
    }

    public Handler getTarget() {
        return target;
    }

    public void setTarget(Handler target) {
        this.target = target;
    }

    public Runnable getCallback() {
        return callback;
    }

    public boolean isAsynchronous() {
        return isAsynchronous;
    }

    public void setAsynchronous(boolean isAsynchronous) {
        this.isAsynchronous = isAsynchronous;
    }

    public void sendToTarget() {
        target.sendMessage(this);
    }

    @Override
    public String toString() {
        return "{ when=" + when + (callback != null ? " callback=" + callback : " what=" + what) + " }";
    }
}
