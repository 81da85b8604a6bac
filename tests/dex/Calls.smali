# Each kind of call, with listed registers and with a range.
.class public LCalls;
.super LBase;
.implements LGreeter;

.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, LBase;-><init>()V
    return-void
.end method

.method public static main([Ljava/lang/String;)V
    .registers 4
    new-instance v2, LCalls;
    invoke-direct/range {v2 .. v2}, LCalls;-><init>()V
    invoke-direct {v2}, LCalls;->callAll()V
    return-void
.end method

.method private callAll()V
    .registers 7
    move-object v2, p0
    const/4 v3, 1
    const-wide v4, 0x100000000L
    invoke-virtual {v2, v3, v4, v5}, LBase;->sum(IJ)J
    move-result-wide v0
    invoke-static {v0, v1}, LOut;->put(J)V
    invoke-virtual/range {v2 .. v5}, LBase;->sum(IJ)J
    move-result-wide v0
    invoke-static {v0, v1}, LOut;->put(J)V
    invoke-super {v2, v3, v4, v5}, LBase;->sum(IJ)J
    move-result-wide v0
    invoke-static {v0, v1}, LOut;->put(J)V
    invoke-super/range {v2 .. v5}, LBase;->sum(IJ)J
    move-result-wide v0
    invoke-static {v0, v1}, LOut;->put(J)V
    invoke-direct {v2, v3, v4, v5}, LCalls;->hidden(IJ)J
    move-result-wide v0
    invoke-static {v0, v1}, LOut;->put(J)V
    invoke-direct/range {v2 .. v5}, LCalls;->hidden(IJ)J
    move-result-wide v0
    invoke-static {v0, v1}, LOut;->put(J)V
    invoke-interface {v2, v3, v4, v5}, LGreeter;->sum(IJ)J
    move-result-wide v0
    invoke-static {v0, v1}, LOut;->put(J)V
    invoke-interface/range {v2 .. v5}, LGreeter;->sum(IJ)J
    move-result-wide v0
    invoke-static {v0, v1}, LOut;->put(J)V
    invoke-static {v4, v5, v3, v4, v5}, LCalls;->middle(JIJ)I
    move-result v0
    invoke-static {v0}, LOut;->put(I)V
    move-wide v1, v4
    invoke-static/range {v1 .. v5}, LCalls;->middle(JIJ)I
    move-result v0
    invoke-static {v0}, LOut;->put(I)V
    invoke-static {}, LOut;->endLine()V

    invoke-super {p0}, LGreeter;->greet()Ljava/lang/String;
    move-result-object v0
    invoke-static {v0}, LOut;->put(Ljava/lang/Object;)V
    invoke-interface {p0}, LGreeter;->greet()Ljava/lang/String;
    move-result-object v0
    invoke-static {v0}, LOut;->put(Ljava/lang/Object;)V
    invoke-virtual {p0, v3, v4, v5}, LCalls;->sum(IJ)J
    invoke-virtual {p0}, LCalls;->holdsOwnLock()Z
    move-result v0
    invoke-static {v0}, LOut;->put(I)V
    invoke-static {}, LOut;->endLine()V
    return-void
.end method

.method public sum(IJ)J
    .registers 6
    int-to-long v0, p1
    sub-long v0, p2, v0
    return-wide v0
.end method

.method private hidden(IJ)J
    .registers 4
    shl-long/2addr p2, p1
    return-wide p2
.end method

.method static middle(JIJ)I
    .registers 5
    return p2
.end method

.method public greet()Ljava/lang/String;
    .registers 1
    const-string p0, "own"
    return-object p0
.end method

.method public declared-synchronized holdsOwnLock()Z
    .registers 2
    monitor-enter p0
    :start
    invoke-static {p0}, Ljava/lang/Thread;->holdsLock(Ljava/lang/Object;)Z
    move-result v0
    :end
    .catchall {:start .. :end} :failed
    monitor-exit p0
    return v0
    :failed
    move-exception v0
    monitor-exit p0
    throw v0
.end method
