# What dx and d8 do with registers, and our translator does not: one constant serves several types, pairs overlap, and a
# register that holds nothing usable is copied.
.class public LSharedRegisters;
.super Ljava/lang/Object;

# One zero starts an int, a float and a reference, and one constant is both an int and a float.
.method static constants(I)V
    .registers 8
    const/4 v0, 0
    const/high16 v4, 0x3f800000
    move v1, v0
    move v2, v0
    move-object v3, v0
    :loop
    add-float/2addr v1, v4
    xor-int/2addr v2, v4
    if-ne v3, v0, :named
    const-string v3, "named"
    :named
    add-int/lit8 p0, p0, -1
    if-ne p0, v0, :loop
    float-to-int v1, v1
    invoke-static {v1}, LOut;->put(I)V
    invoke-static {v2}, LOut;->put(I)V
    invoke-static {v3}, LOut;->put(Ljava/lang/Object;)V
    invoke-static {}, LOut;->endLine()V
    return-void
.end method

# Two constants meet, and what they make is used as both types of its width.
.method static merged(I)V
    .registers 8
    const/high16 v0, 0x40000000
    const-wide/high16 v2, 0x4000000000000000L
    :loop
    float-to-int v1, v0
    add-int/2addr v1, v0
    double-to-long v4, v2
    add-long/2addr v4, v2
    const/high16 v0, 0x40400000
    const-wide/high16 v2, 0x4008000000000000L
    add-int/lit8 p0, p0, -1
    if-gtz p0, :loop
    invoke-static {v1}, LOut;->put(I)V
    invoke-static {v4, v5}, LOut;->put(J)V
    invoke-static {}, LOut;->endLine()V
    return-void
.end method

.method static overlapping(I)V
    .registers 6
    const-wide/16 v0, 0
    :loop
    move-wide v1, v0
    const-wide v3, 0x100000001L
    add-long v2, v1, v3
    move-wide v1, v2
    move-wide v0, v1
    add-int/lit8 p0, p0, -1
    if-gtz p0, :loop
    invoke-static {v0, v1}, LOut;->put(J)V
    invoke-static {}, LOut;->endLine()V
    return-void
.end method

.method static conflicts(I)V
    .registers 7
    const/4 v4, 0
    :loop
    const-string v0, "text"
    int-to-long v2, p0
    and-int/lit8 v5, p0, 1
    if-eqz v5, :joined
    move v0, p0
    const/4 v2, 1
    :joined
    move-object v1, v0
    move v3, v2
    new-instance v5, Ljava/lang/Object;
    move v0, v1
    add-int/lit8 v4, v4, 2
    add-int/lit8 p0, p0, -1
    if-gtz p0, :loop
    invoke-static {v4}, LOut;->put(I)V
    invoke-static {}, LOut;->endLine()V
    return-void
.end method

# dx's synchronized block: the handler covers its own monitor-exit.
.method static locked(Ljava/lang/Object;I)I
    .registers 4
    const/16 v0, 12
    monitor-enter p0
    :start
    div-int/2addr v0, p1
    monitor-exit p0
    :leave
    return v0
    :handler
    move-exception v1
    monitor-exit p0
    :end
    .catchall {:start .. :end} :handler
    const/4 v0, -1
    goto :leave
.end method

.method static locking(I)V
    .registers 4
    const-class v1, LSharedRegisters;
    const/4 v0, 0
    :loop
    rem-int/lit8 v2, p0, 3
    invoke-static {v1, v2}, LSharedRegisters;->locked(Ljava/lang/Object;I)I
    move-result v2
    add-int/2addr v0, v2
    add-int/lit8 p0, p0, -1
    if-gtz p0, :loop
    invoke-static {v0}, LOut;->put(I)V
    invoke-static {}, LOut;->endLine()V
    return-void
.end method

# Kotlin's coroutines jump into the middle of loops.
.method static twoEntries(I)V
    .registers 3
    const/4 v0, 0
    and-int/lit8 v1, p0, 1
    if-nez v1, :middle
    :loop
    add-int/lit8 v0, v0, 3
    :middle
    add-int/lit8 p0, p0, -1
    if-gtz p0, :loop
    invoke-static {v0}, LOut;->put(I)V
    invoke-static {}, LOut;->endLine()V
    return-void
.end method

.method public static main([Ljava/lang/String;)V
    .registers 2
    const/16 v0, 3001
    invoke-static {v0}, LSharedRegisters;->constants(I)V
    invoke-static {v0}, LSharedRegisters;->merged(I)V
    invoke-static {v0}, LSharedRegisters;->overlapping(I)V
    invoke-static {v0}, LSharedRegisters;->conflicts(I)V
    invoke-static {v0}, LSharedRegisters;->locking(I)V
    invoke-static {v0}, LSharedRegisters;->twoEntries(I)V
    return-void
.end method
