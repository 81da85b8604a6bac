# A class in the forms that Android's tools write: split signatures, real annotations, nothing of roe's.
.class public abstract Lsample/Outer$1;
.super Ljava/lang/Object;
.source "Outer.java"
.implements Ljava/lang/Runnable;

.annotation system Ldalvik/annotation/EnclosingClass;
    value = Lsample/Outer;
.end annotation
.annotation system Ldalvik/annotation/InnerClass;
    accessFlags = 8
    name = null
.end annotation
.annotation system Ldalvik/annotation/Signature;
    value = {"Ljava/util/List<", "Ljava/lang/String;", ">;"}
.end annotation
.annotation system Ldalvik/annotation/AnnotationDefault;
    value = .subannotation Lsample/Outer$1;
        size = 7
    .end subannotation
.end annotation
.annotation build Lsample/Unseen;
.end annotation
.annotation runtime Lsample/Seen;
    inner = .subannotation Lsample/Seen;
    .end subannotation
    list = {1.5, 2L}
    state = .enum Lsample/State;->ON:Lsample/State;
    type = [I
.end annotation

.field static final ratio:F = -2.0f
.field static final sign:C = '\uffff'
.field flag:Z
    .annotation runtime Lsample/Seen;
        on = true
    .end annotation
.end field

.method abstract size()I
    .annotation system Ldalvik/annotation/Throws;
        value = {Ljava/io/IOException;}
    .end annotation
.end method

.method static pick([II)V
    .registers 5
    .param p1
        .annotation runtime Lsample/Seen;
        .end annotation
    .end param
    .line 10
    const-wide/high16 v0, -0x4000000000000000L
    .local p1, "key":I
    :start
    sparse-switch p1, :sparse
    packed-switch p1, :packed
    .line 8
    fill-array-data p0, :data
    :end
    .end local p1
    invoke-custom/range {p0 .. p1}, site("go", ([II)V, "text", 2.0)@Lsample/Outer;->boot()Ljava/lang/invoke/CallSite;
    const-method-handle v2, static-get@Lsample/Outer$1;->ratio:F
    :done
    return-void
    .catch Ljava/lang/Error; {:start .. :end} :done
    .catchall {:start .. :end} :end
    :sparse
    .sparse-switch
        -5 -> :done
        9 -> :end
    .end sparse-switch
    :packed
    .packed-switch 3
        :end
        :done
    .end packed-switch
    :data
    .array-data 4
        1 2
    .end array-data
.end method
