# The superclass of Calls.
.class public LBase;
.super Ljava/lang/Object;

.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    return-void
.end method

.method public sum(IJ)J
    .registers 6
    int-to-long v0, p1
    add-long/2addr v0, p2
    return-wide v0
.end method
