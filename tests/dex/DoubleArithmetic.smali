# Every form of every operation on doubles, with a line for each form and pair of operands.
.class public LDoubleArithmetic;
.super Ljava/lang/Object;

.method public static main([Ljava/lang/String;)V
    .registers 5
    const-wide v0, 7.5
    const-wide v2, -2.0
    invoke-static {v0, v1, v2, v3}, LDoubleArithmetic;->all(DD)V
    const-wide v0, -0.0
    const-wide v2, 0.0
    invoke-static {v0, v1, v2, v3}, LDoubleArithmetic;->all(DD)V
    const-wide v0, NaN
    const-wide v2, 1.0
    invoke-static {v0, v1, v2, v3}, LDoubleArithmetic;->all(DD)V
    const-wide v0, -1.0e308
    const-wide v2, 1.0e-3
    invoke-static {v0, v1, v2, v3}, LDoubleArithmetic;->all(DD)V
    const-wide v0, 3.0e10
    const-wide v2, Infinity
    invoke-static {v0, v1, v2, v3}, LDoubleArithmetic;->all(DD)V
    return-void
.end method

.method static all(DD)V
    .registers 4
    invoke-static {p0, p1, p2, p3}, LDoubleArithmetic;->threeRegisters(DD)V
    invoke-static {p0, p1, p2, p3}, LDoubleArithmetic;->twoRegisters(DD)V
    invoke-static {p0, p1, p2, p3}, LDoubleArithmetic;->conversions(DD)V
    return-void
.end method

.method static threeRegisters(DD)V
    .registers 7
    add-double v0, p0, p2
    invoke-static {v0, v1}, LOut;->put(D)V
    sub-double v0, p0, p2
    invoke-static {v0, v1}, LOut;->put(D)V
    mul-double v0, p0, p2
    invoke-static {v0, v1}, LOut;->put(D)V
    div-double v0, p0, p2
    invoke-static {v0, v1}, LOut;->put(D)V
    rem-double v0, p0, p2
    invoke-static {v0, v1}, LOut;->put(D)V
    invoke-static {}, LOut;->endLine()V
    return-void
.end method

.method static twoRegisters(DD)V
    .registers 7
    move-wide v0, p0
    add-double/2addr v0, p2
    invoke-static {v0, v1}, LOut;->put(D)V
    move-wide v0, p0
    sub-double/2addr v0, p2
    invoke-static {v0, v1}, LOut;->put(D)V
    move-wide v0, p0
    mul-double/2addr v0, p2
    invoke-static {v0, v1}, LOut;->put(D)V
    move-wide v0, p0
    div-double/2addr v0, p2
    invoke-static {v0, v1}, LOut;->put(D)V
    move-wide v0, p0
    rem-double/2addr v0, p2
    invoke-static {v0, v1}, LOut;->put(D)V
    invoke-static {}, LOut;->endLine()V
    return-void
.end method

.method static conversions(DD)V
    .registers 7
    neg-double v0, p0
    invoke-static {v0, v1}, LOut;->put(D)V
    double-to-int v0, p0
    invoke-static {v0}, LOut;->put(I)V
    double-to-long v0, p0
    invoke-static {v0, v1}, LOut;->put(J)V
    double-to-float v0, p0
    invoke-static {v0}, LOut;->put(F)V
    cmpl-double v0, p0, p2
    invoke-static {v0}, LOut;->put(I)V
    cmpg-double v0, p0, p2
    invoke-static {v0}, LOut;->put(I)V
    invoke-static {}, LOut;->endLine()V
    return-void
.end method
