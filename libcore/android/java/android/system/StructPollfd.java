package android.system;

import java.io.FileDescriptor;

public final class StructPollfd {
    public FileDescriptor fd;
    public short events, revents;
    public Object userData;
}
