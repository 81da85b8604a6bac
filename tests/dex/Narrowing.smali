# Registers that are used as what an instance-of has shown them to be, with no cast. The loops get hot.
.class public LNarrowing;
.super Ljava/lang/Object;

.field count:J

.method constructor <init>()V
    .registers 3
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    const-wide/16 v0, 7
    iput-wide v0, p0, LNarrowing;->count:J
    return-void
.end method

# Nothing in the loop changes the object, so each of its loads invites hoisting above its test.
.method static sum(Ljava/lang/Object;I)D
    .registers 26
    const-wide/16 v0, 0
    const/4 v5, 0
    move/from16 v6, p1
    :loop
    move-object/from16 v7, p0
    instance-of v2, v7, [F
    if-eqz v2, :not_floats
    aget v2, p0, v5
    const/high16 v3, 0x3f800000
    add-float/2addr v3, v2
    aput v3, p0, v5
    aget v2, v7, v5
    float-to-double v2, v2
    goto :add
    :not_floats
    instance-of v2, v7, [[D
    if-eqz v2, :not_table
    aget-object v2, v7, v5
    aget-wide v2, v2, v5
    goto :add
    :not_table
    instance-of v2, v7, LNarrowing;
    if-nez v2, :own
    instance-of v2, v7, Ljava/lang/Integer;
    if-nez v2, :number
    instance-of v2, v7, Ljava/lang/Long;
    if-eqz v2, :next
    :number
    invoke-virtual {v7}, Ljava/lang/Number;->doubleValue()D
    move-result-wide v2
    goto :add
    :own
    iget-wide v2, v7, LNarrowing;->count:J
    long-to-double v2, v2
    :add
    add-double/2addr v0, v2
    :next
    add-int/lit8 v6, v6, -1
    if-gtz v6, :loop
    return-wide v0
.end method

# The loop starts after the test, so its header and any entry in its middle must know the type.
.method static total(Ljava/lang/Object;I)F
    .registers 6
    const/4 v0, 0
    const/4 v1, 0
    instance-of v2, p0, [F
    if-eqz v2, :done
    :loop
    aget v2, p0, v1
    add-float/2addr v0, v2
    add-int/lit8 p1, p1, -1
    if-gtz p1, :loop
    :done
    return v0
.end method

.method static show(Ljava/lang/Object;)V
    .registers 4
    const/16 v2, 4000
    invoke-static {p0, v2}, LNarrowing;->total(Ljava/lang/Object;I)F
    move-result v0
    float-to-int v0, v0
    invoke-static {v0}, LOut;->put(I)V
    invoke-static {p0, v2}, LNarrowing;->sum(Ljava/lang/Object;I)D
    move-result-wide v0
    double-to-long v0, v0
    invoke-static {v0, v1}, LOut;->put(J)V
    invoke-static {}, LOut;->endLine()V
    return-void
.end method

.method public static main([Ljava/lang/String;)V
    .registers 4
    const/4 v1, 1
    new-array v0, v1, [F
    fill-array-data v0, :float
    invoke-static {v0}, LNarrowing;->show(Ljava/lang/Object;)V
    new-array v0, v1, [D
    fill-array-data v0, :double
    filled-new-array {v0}, [[D
    move-result-object v0
    invoke-static {v0}, LNarrowing;->show(Ljava/lang/Object;)V
    new-instance v0, LNarrowing;
    invoke-direct {v0}, LNarrowing;-><init>()V
    invoke-static {v0}, LNarrowing;->show(Ljava/lang/Object;)V
    invoke-static {v1}, Ljava/lang/Integer;->valueOf(I)Ljava/lang/Integer;
    move-result-object v0
    invoke-static {v0}, LNarrowing;->show(Ljava/lang/Object;)V
    const-wide/16 v0, 5
    invoke-static {v0, v1}, Ljava/lang/Long;->valueOf(J)Ljava/lang/Long;
    move-result-object v0
    invoke-static {v0}, LNarrowing;->show(Ljava/lang/Object;)V
    invoke-static {p0}, LNarrowing;->show(Ljava/lang/Object;)V
    const/4 v0, 0
    invoke-static {v0}, LNarrowing;->show(Ljava/lang/Object;)V
    return-void
    :float
    .array-data 4
        2.0f
    .end array-data
    :double
    .array-data 8
        3.0
    .end array-data
.end method
