# Every form of every operation on floats, with a line for each form and pair of operands.
.class public LFloatArithmetic;
.super Ljava/lang/Object;

.method public static main([Ljava/lang/String;)V
    .registers 5
    const v0, 7.5f
    const v1, -2.0f
    invoke-static {v0, v1}, LFloatArithmetic;->all(FF)V
    const v0, -0.0f
    const v1, 0.0f
    invoke-static {v0, v1}, LFloatArithmetic;->all(FF)V
    const v0, NaNf
    const v1, 1.0f
    invoke-static {v0, v1}, LFloatArithmetic;->all(FF)V
    const v0, -3.0e38f
    const v1, 1.0e-3f
    invoke-static {v0, v1}, LFloatArithmetic;->all(FF)V
    const v0, 3.0e10f
    const v1, Infinityf
    invoke-static {v0, v1}, LFloatArithmetic;->all(FF)V
    return-void
.end method

.method static all(FF)V
    .registers 4
    invoke-static {p0, p1}, LFloatArithmetic;->threeRegisters(FF)V
    invoke-static {p0, p1}, LFloatArithmetic;->twoRegisters(FF)V
    invoke-static {p0, p1}, LFloatArithmetic;->conversions(FF)V
    return-void
.end method

.method static threeRegisters(FF)V
    .registers 7
    add-float v0, p0, p1
    invoke-static {v0}, LOut;->put(F)V
    sub-float v0, p0, p1
    invoke-static {v0}, LOut;->put(F)V
    mul-float v0, p0, p1
    invoke-static {v0}, LOut;->put(F)V
    div-float v0, p0, p1
    invoke-static {v0}, LOut;->put(F)V
    rem-float v0, p0, p1
    invoke-static {v0}, LOut;->put(F)V
    invoke-static {}, LOut;->endLine()V
    return-void
.end method

.method static twoRegisters(FF)V
    .registers 7
    move v0, p0
    add-float/2addr v0, p1
    invoke-static {v0}, LOut;->put(F)V
    move v0, p0
    sub-float/2addr v0, p1
    invoke-static {v0}, LOut;->put(F)V
    move v0, p0
    mul-float/2addr v0, p1
    invoke-static {v0}, LOut;->put(F)V
    move v0, p0
    div-float/2addr v0, p1
    invoke-static {v0}, LOut;->put(F)V
    move v0, p0
    rem-float/2addr v0, p1
    invoke-static {v0}, LOut;->put(F)V
    invoke-static {}, LOut;->endLine()V
    return-void
.end method

.method static conversions(FF)V
    .registers 7
    neg-float v0, p0
    invoke-static {v0}, LOut;->put(F)V
    float-to-int v0, p0
    invoke-static {v0}, LOut;->put(I)V
    float-to-long v0, p0
    invoke-static {v0, v1}, LOut;->put(J)V
    float-to-double v0, p0
    invoke-static {v0, v1}, LOut;->put(D)V
    cmpl-float v0, p0, p1
    invoke-static {v0}, LOut;->put(I)V
    cmpg-float v0, p0, p1
    invoke-static {v0}, LOut;->put(I)V
    invoke-static {}, LOut;->endLine()V
    return-void
.end method
