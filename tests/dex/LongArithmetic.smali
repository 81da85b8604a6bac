# Every form of every operation on longs, with a line for each form and pair of operands.
.class public LLongArithmetic;
.super Ljava/lang/Object;

.method public static main([Ljava/lang/String;)V
    .registers 5
    const-wide v0, 0x123456789abcdefL
    const-wide v2, -37L
    invoke-static {v0, v1, v2, v3}, LLongArithmetic;->all(JJ)V
    const-wide v0, -0x123456789abcdefL
    const-wide v2, 0x100000005L
    invoke-static {v0, v1, v2, v3}, LLongArithmetic;->all(JJ)V
    const-wide v0, -0x8000000000000000L
    const-wide v2, -1L
    invoke-static {v0, v1, v2, v3}, LLongArithmetic;->all(JJ)V
    const-wide v0, 7L
    const-wide v2, 0L
    invoke-static {v0, v1, v2, v3}, LLongArithmetic;->all(JJ)V
    return-void
.end method

.method static all(JJ)V
    .registers 4
    invoke-static {p0, p1, p2, p3}, LLongArithmetic;->threeRegisters(JJ)V
    invoke-static {p0, p1, p2, p3}, LLongArithmetic;->twoRegisters(JJ)V
    invoke-static {p0, p1, p2, p3}, LLongArithmetic;->conversions(JJ)V
    return-void
.end method

.method static threeRegisters(JJ)V
    .registers 7
    :start
    long-to-int v2, p2
    add-long v0, p0, p2
    invoke-static {v0, v1}, LOut;->put(J)V
    sub-long v0, p0, p2
    invoke-static {v0, v1}, LOut;->put(J)V
    mul-long v0, p0, p2
    invoke-static {v0, v1}, LOut;->put(J)V
    and-long v0, p0, p2
    invoke-static {v0, v1}, LOut;->put(J)V
    or-long v0, p0, p2
    invoke-static {v0, v1}, LOut;->put(J)V
    xor-long v0, p0, p2
    invoke-static {v0, v1}, LOut;->put(J)V
    shl-long v0, p0, v2
    invoke-static {v0, v1}, LOut;->put(J)V
    shr-long v0, p0, v2
    invoke-static {v0, v1}, LOut;->put(J)V
    ushr-long v0, p0, v2
    invoke-static {v0, v1}, LOut;->put(J)V
    div-long v0, p0, p2
    invoke-static {v0, v1}, LOut;->put(J)V
    rem-long v0, p0, p2
    invoke-static {v0, v1}, LOut;->put(J)V
    invoke-static {}, LOut;->endLine()V
    return-void
    :end
    .catch Ljava/lang/ArithmeticException; {:start .. :end} :caught
    :caught
    move-exception v0
    invoke-static {v0}, LOut;->putClass(Ljava/lang/Object;)V
    invoke-static {}, LOut;->endLine()V
    return-void
.end method

.method static twoRegisters(JJ)V
    .registers 7
    :start
    long-to-int v2, p2
    move-wide v0, p0
    add-long/2addr v0, p2
    invoke-static {v0, v1}, LOut;->put(J)V
    move-wide v0, p0
    sub-long/2addr v0, p2
    invoke-static {v0, v1}, LOut;->put(J)V
    move-wide v0, p0
    mul-long/2addr v0, p2
    invoke-static {v0, v1}, LOut;->put(J)V
    move-wide v0, p0
    and-long/2addr v0, p2
    invoke-static {v0, v1}, LOut;->put(J)V
    move-wide v0, p0
    or-long/2addr v0, p2
    invoke-static {v0, v1}, LOut;->put(J)V
    move-wide v0, p0
    xor-long/2addr v0, p2
    invoke-static {v0, v1}, LOut;->put(J)V
    move-wide v0, p0
    shl-long/2addr v0, v2
    invoke-static {v0, v1}, LOut;->put(J)V
    move-wide v0, p0
    shr-long/2addr v0, v2
    invoke-static {v0, v1}, LOut;->put(J)V
    move-wide v0, p0
    ushr-long/2addr v0, v2
    invoke-static {v0, v1}, LOut;->put(J)V
    move-wide v0, p0
    div-long/2addr v0, p2
    invoke-static {v0, v1}, LOut;->put(J)V
    move-wide v0, p0
    rem-long/2addr v0, p2
    invoke-static {v0, v1}, LOut;->put(J)V
    invoke-static {}, LOut;->endLine()V
    return-void
    :end
    .catch Ljava/lang/ArithmeticException; {:start .. :end} :caught
    :caught
    move-exception v0
    invoke-static {v0}, LOut;->putClass(Ljava/lang/Object;)V
    invoke-static {}, LOut;->endLine()V
    return-void
.end method

.method static conversions(JJ)V
    .registers 7
    neg-long v0, p0
    invoke-static {v0, v1}, LOut;->put(J)V
    not-long v0, p0
    invoke-static {v0, v1}, LOut;->put(J)V
    long-to-int v0, p0
    invoke-static {v0}, LOut;->put(I)V
    long-to-float v0, p0
    invoke-static {v0}, LOut;->put(F)V
    long-to-double v0, p0
    invoke-static {v0, v1}, LOut;->put(D)V
    cmp-long v0, p0, p2
    invoke-static {v0}, LOut;->put(I)V
    invoke-static {}, LOut;->endLine()V
    return-void
.end method
