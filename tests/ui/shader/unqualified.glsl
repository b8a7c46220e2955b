buffer Items {
    float items[];
};
