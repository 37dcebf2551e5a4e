"""Support vector machines: LibSVM, SMO and SMOreg on one solver."""

CLASSIFIERS = {
    "weka.classifiers.functions.LibSVM": "libsvm",
    "weka.classifiers.functions.SMO": "smo",
    "weka.classifiers.functions.SMOreg": "smoreg",
}

KERNELS = {
    "weka.classifiers.functions.supportVector.NormalizedPolyKernel": "kernels",
    "weka.classifiers.functions.supportVector.PolyKernel": "kernels",
    "weka.classifiers.functions.supportVector.Puk": "kernels",
    "weka.classifiers.functions.supportVector.RBFKernel": "kernels",
}

OPTIMIZERS = {"weka.classifiers.functions.supportVector.RegSMOImproved": "smoreg"}
