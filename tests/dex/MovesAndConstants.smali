# Constants of every width, and moves through high and overlapping registers while the collector runs.
.class public LMovesAndConstants;
.super Ljava/lang/Object;

.method public static main([Ljava/lang/String;)V
    .registers 400
    nop
    const/4 v0, -8
    invoke-static {v0}, LOut;->put(I)V
    const/16 v0, -0x8000
    invoke-static {v0}, LOut;->put(I)V
    const v0, -0x12345678
    invoke-static {v0}, LOut;->put(I)V
    const/high16 v0, -0x40000000
    invoke-static {v0}, LOut;->put(I)V
    invoke-static {v0}, LOut;->put(F)V
    const-wide/16 v0, -2
    invoke-static {v0, v1}, LOut;->put(J)V
    const-wide/32 v0, -0x80000000
    invoke-static {v0, v1}, LOut;->put(J)V
    const-wide v0, 0x123456789abcdef0L
    invoke-static {v0, v1}, LOut;->put(J)V
    const-wide/high16 v0, 0x4004000000000000L
    invoke-static {v0, v1}, LOut;->put(J)V
    invoke-static {v0, v1}, LOut;->put(D)V
    const-string v0, "short"
    invoke-static {v0}, LOut;->put(Ljava/lang/Object;)V
    const-string/jumbo v0, "jumbo \u00e9"
    invoke-static {v0}, LOut;->put(Ljava/lang/Object;)V
    const-class v0, [[J
    invoke-static {v0}, LOut;->put(Ljava/lang/Object;)V
    const/4 v0, 0
    invoke-static {v0}, LOut;->put(I)V
    invoke-static {v0}, LOut;->put(Ljava/lang/Object;)V
    invoke-static {}, LOut;->endLine()V

    const/16 v1, 41
    move/16 v300, v1
    const-wide v2, -0x100000001L
    move-wide/16 v310, v2
    new-instance v4, Ljava/lang/StringBuilder;
    move-object/16 v320, v4
    const-string v5, "kept"
    invoke-direct {v4, v5}, Ljava/lang/StringBuilder;-><init>(Ljava/lang/String;)V
    const/4 v4, 0
    invoke-static {}, Ljava/lang/System;->gc()V
    move/16 v301, v300
    move/from16 v200, v301
    move/from16 v1, v200
    move v0, v1
    invoke-static {v0}, LOut;->put(I)V
    move-wide/16 v311, v310
    move-wide/from16 v2, v311
    move-wide v1, v2
    move-wide v2, v1
    invoke-static {v2, v3}, LOut;->put(J)V
    move-object/16 v399, v320
    move-object/from16 v1, v399
    move-object v0, v1
    invoke-static {v0}, LOut;->put(Ljava/lang/Object;)V
    invoke-static {}, LOut;->endLine()V
    return-void
.end method
